# From the repository's root:
#   cp deploy/example.env .env    (then fill it in)
#   docker compose -f deploy/compose.yaml up -d --build
# With HTTPS for the domain in PUBLIC_URL:
#   docker compose -f deploy/compose.yaml --env-file .env --profile https up -d --build
name: dicecup

x-service: &service
  restart: unless-stopped
  stop_grace_period: 30s
  logging:
    driver: local

services:
  dicecup:
    <<: *service
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    env_file: ../.env
    environment:
      REDIS_URL: redis://redis:6379
      HOST: 0.0.0.0
      PORT: "8000"
    # Polling needs no open port. This one is for a tunnel, or a proxy of your own.
    ports:
      - 127.0.0.1:8000:8000
    networks: [default, store]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    depends_on:
      redis:
        condition: service_healthy

  redis:
    <<: *service
    image: redis:7-alpine
    command: [redis-server, /etc/redis.conf]
    volumes:
      - ./redis.conf:/etc/redis.conf:ro
      - redis-data:/data
    networks: [store]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12

  caddy:
    <<: *service
    profiles: [https]
    image: caddy:2-alpine
    # Not env_file, which would hand Caddy every secret.
    environment:
      PUBLIC_URL: ${PUBLIC_URL:-}
      UPSTREAM: dicecup:8000
    # Caddy would take a closing slash for the only path to serve.
    command:
      - sh
      - -c
      - |
        : "$${PUBLIC_URL:?set it in .env, and start Compose with --env-file .env}"
        export PUBLIC_URL="$${PUBLIC_URL%/}"
        exec caddy run --config Caddyfile
    working_dir: /etc/caddy
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - caddy-data:/data
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]
    depends_on: [dicecup]

networks:
  store:
    internal: true

volumes:
  redis-data:
  caddy-data:
