FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
ENV UV_PROJECT_ENVIRONMENT=/opt/qbt UV_COMPILE_BYTECODE=1
# The dependencies have a layer of their own, which a change to the code leaves alone.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --all-extras --no-dev --no-install-project
COPY . .
RUN uv sync --frozen --all-extras --no-dev --no-editable

FROM python:3.12-slim
RUN useradd --uid 1000 qbt && install -d -o qbt -m 700 /data
COPY --from=build /opt/qbt /opt/qbt
ENV PATH=/opt/qbt/bin:$PATH QBT_DATA_DIR=/data PYTHONUNBUFFERED=1
USER qbt
WORKDIR /data
VOLUME /data
EXPOSE 8000
# The first start compiles the matchers.
HEALTHCHECK --interval=10s --timeout=8s --start-period=5m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["qbt", "serve", "--host", "0.0.0.0"]
