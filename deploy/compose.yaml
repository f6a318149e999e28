# Two hubs on one Valkey, behind nginx. Untested: these containers have not been started.
#
#   export CUA_GYM_ADMIN_TOKEN=$(openssl rand -hex 24) VALKEY_PASSWORD=$(openssl rand -hex 24)
#   docker compose -f deploy/compose.yaml up --build
#
# To serve built bundles, give both hubs the two commented lines.
name: cua-hub

x-hub: &hub
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  # command: [serve, --apps, /websites]
  # volumes: ["/path/to/websites:/websites:ro"]
  environment:
    CUA_GYM_ADMIN_TOKEN: ${CUA_GYM_ADMIN_TOKEN:?choose an admin token}
    CUA_HUB_STORE: redis://:${VALKEY_PASSWORD:?choose a password of letters and digits}@valkey:6379
    CUA_HUB_PUBLIC_URL: ${CUA_HUB_PUBLIC_URL:-http://127.0.0.1:8700}
  depends_on:
    valkey:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 30s
  ulimits:
    nofile: 65536

services:
  hub-1: *hub
  hub-2: *hub

  valkey:
    image: valkey/valkey:8
    command: [valkey-server, --appendonly, "yes", --requirepass, "${VALKEY_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${VALKEY_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, "valkey-cli ping | grep -q PONG"]
      interval: 2s
      retries: 60
    volumes: ["valkey:/data"]
    restart: unless-stopped

  proxy:
    image: nginx:stable
    # The state API has no login: widen this only to a network that you trust.
    ports: ["127.0.0.1:8700:8700"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      hub-1: {condition: service_healthy, restart: true}
      hub-2: {condition: service_healthy, restart: true}
    restart: unless-stopped

volumes:
  valkey:
