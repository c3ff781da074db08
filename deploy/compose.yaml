# From the repository's root:
#   cp deploy/example.env .env    (then fill it in)
#   docker compose -f deploy/compose.yaml up -d --build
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
    # Polling needs no open port. For webhooks, point an HTTPS proxy at this one and set PUBLIC_URL.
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

networks:
  store:
    internal: true

volumes:
  redis-data:
