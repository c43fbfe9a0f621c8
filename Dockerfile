ARG NODE_IMAGE=node:lts-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM ${NODE_IMAGE}
# Add language pairs with --build-arg APERTIUM_PAIRS="apertium-eng-spa apertium-eng-cat".
ARG APERTIUM_PAIRS=apertium-eng-spa
# Redis is for a container that runs without REDIS_URL. tini reaps the programs of a stopped Apertium pipeline.
RUN apt-get update \
  && apt-get install -y --no-install-recommends apertium ${APERTIUM_PAIRS} ca-certificates redis-server tini \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN chmod +x dist/src/cli/main.js \
  && ln -s /app/dist/src/cli/main.js /usr/local/bin/transplice \
  && install -d -o node -g node -m 700 /data /files
ENV NODE_ENV=production LANG=C.UTF-8 TRANSPLICE_DATA_DIR=/data
USER node
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8080/readyz').then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["tini", "--", "transplice"]
# Beyond loopback the gateway starts only with API keys: set TRANSPLICE_API_KEYS.
CMD ["serve", "--host", "0.0.0.0", "--port", "8080"]
