# The default target is Heddle. `--target connect` is the Connect worker of docker-compose.yml.

FROM node:22-bookworm-slim AS packages
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts

FROM packages AS maven
RUN apt-get update && apt-get install -y --no-install-recommends maven default-jdk-headless

FROM maven AS plugins
COPY src src
COPY scripts scripts
RUN npx tsx scripts/copy-worker-files.ts /worker

FROM apache/kafka:4.3.1 AS connect
COPY --from=plugins /worker /opt/worker
# Relative paths of the file connectors land here.
WORKDIR /home/appuser
CMD ["/opt/kafka/bin/connect-distributed.sh", "/etc/worker.properties"]

FROM maven AS build
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim AS heddle
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY connectors connectors
RUN chmod +x dist/cli/main.js && ln -s /app/dist/cli/main.js /usr/local/bin/heddle && install -d -o node /data
USER node
# Listening beyond loopback needs HEDDLE_ADMIN_TOKEN and HEDDLE_SECRET_KEY.
ENV NODE_ENV=production HEDDLE_HOST=0.0.0.0 HEDDLE_DATA_DIR=/data
EXPOSE 8080
ENTRYPOINT ["heddle"]
CMD ["serve"]
