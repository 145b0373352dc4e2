# QBT_DOMAIN=qbt.example.org docker compose up -d      See docs/deployment.md.
name: qbtserver

services:
  app:
    build: .
    restart: unless-stopped
    environment:
      QBT_DOMAIN: ${QBT_DOMAIN:?set it to the server's domain name, such as qbt.example.org}
      DATABASE_URL: postgres://qbt@//var/run/postgresql/qbt
      # Passed on if they are set here or in .env.
      QBT_SECRET_KEY:
      QBT_TAP_MODEL:
      QBT_HUM_MODEL:
      QBT_S3_BUCKET:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
      AWS_DEFAULT_REGION:
      AWS_ENDPOINT_URL:
    volumes:
      - data:/data
      - database-socket:/var/run/postgresql
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      database:
        condition: service_healthy

  # It has no network, only a socket that it shares with the app, and so needs no password.
  database:
    image: postgres:17
    restart: unless-stopped
    network_mode: none
    command: [postgres, -c, max_connections=300, -c, log_min_error_statement=panic]
    shm_size: 256mb
    environment:
      POSTGRES_USER: qbt
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes:
      - database:/var/lib/postgresql/data
      - database-socket:/var/run/postgresql
    healthcheck:
      # By TCP, which the short-lived server that sets up a new database does not answer.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=qbt]
      interval: 5s
      start_period: 1m

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      QBT_DOMAIN: ${QBT_DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s
    depends_on:
      app:
        condition: service_healthy

volumes:
  certificates:
  data:
  database:
  database-socket:
