"""How much one caller may ask: the size of a body, the rate of requests, wrong passwords."""
