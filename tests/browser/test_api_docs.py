from playwright.sync_api import expect


def test_the_api_browser_works_under_the_content_security_policy(server, page):
    complaints = []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.goto(f"{server.url}/api/docs")
    search = page.locator(".opblock", has=page.locator('[data-path="/api/v1/search"]'))
    search.locator(".opblock-summary-control").click()
    search.get_by_role("button", name="Try it out").click()
    search.locator("textarea").fill('{"onsets": [0, 0.5, 1, 2]}')
    search.get_by_role("button", name="Execute").click()
    expect(search.locator(".live-responses-table")).to_contain_text('"confident"')
    assert complaints == []
