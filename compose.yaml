# echo "TRANSPLICE_API_KEYS=me:$(openssl rand -hex 32)" >> .env
# docker compose up --build --scale worker=3

x-gateway: &gateway
  build: .
  restart: unless-stopped
  environment:
    REDIS_URL: redis://redis:6379
    TRANSPLICE_STORAGE_DIR: /files
    TRANSPLICE_API_KEYS: ${TRANSPLICE_API_KEYS:?set it to tenant:key in .env, with a key from "openssl rand -hex 32"}
    # Passed on when set, in .env or the shell. For anything more, mount a file and set TRANSPLICE_CONFIG.
    DEEPL_API_KEY:
    AZURE_TRANSLATOR_KEY:
    AZURE_TRANSLATOR_REGION:
    GOOGLE_TRANSLATE_API_KEY:
    LIBRETRANSLATE_URL:
    LIBRETRANSLATE_API_KEY:
    OPENAI_TRANSLATE_MODEL:
    OPENAI_BASE_URL:
    OPENAI_API_KEY:
    AMAZON_TRANSLATE_REGION:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    OTEL_EXPORTER_OTLP_ENDPOINT:
    OTEL_EXPORTER_OTLP_PROTOCOL:
    OTEL_EXPORTER_OTLP_HEADERS:
    OTEL_SERVICE_NAME:
  # Large sources and results. Every API and worker must see the same ones.
  volumes: ['files:/files']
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
    # No snapshots: they would keep deleted text, which the gateway clears from the log every day.
    command: [redis-server, --appendonly, 'yes', --appendfsync, always, --maxmemory-policy, noeviction, --save, '']
    volumes: ['redis:/data']
    healthcheck:
      test: [CMD-SHELL, 'redis-cli ping | grep -q PONG']
      interval: 5s
      start_period: 60s

volumes:
  files:
  redis:
