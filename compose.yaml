# echo "TRANSPLICE_API_KEYS=me:$(openssl rand -hex 32)" >> .env
# docker compose up --build --scale worker=3
name: transplice

x-gateway: &gateway
  build: .
  restart: unless-stopped
  # Providers' keys, such as DEEPL_API_KEY, go in .env too.
  env_file:
    - path: .env
      required: false
  environment:
    REDIS_URL: redis://redis:6379
    TRANSPLICE_API_KEYS: ${TRANSPLICE_API_KEYS:?set it to tenant:key in .env, with a key from "openssl rand -hex 32"}
  depends_on:
    redis:
      condition: service_healthy
  # Time for a provider request in flight to finish, so that it is not paid for twice.
  stop_grace_period: 90s
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  api:
    <<: *gateway
    command: [serve, --role, api, --host, 0.0.0.0, --port, '8080']
    # To serve other machines, put a proxy with TLS in front.
    ports: ['127.0.0.1:${TRANSPLICE_PUBLISHED_PORT:-8080}:8080']

  worker:
    <<: *gateway
    command: [serve, --role, worker, --host, 0.0.0.0, --port, '8080']

  # Not published: only the two services above can reach it.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --appendonly, 'yes', --appendfsync, always, --maxmemory-policy, noeviction, --save, '']
    volumes: ['redis:/data']
    healthcheck:
      test: [CMD-SHELL, 'redis-cli ping | grep -q PONG']
      interval: 5s
      start_period: 60s

volumes:
  redis:
