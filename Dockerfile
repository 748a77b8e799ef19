FROM node:20-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY src src
# The playground's bundle holds the scripts and tables.
COPY scripts scripts
COPY fixes fixes
COPY models models
COPY tables tables
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:20-bookworm-slim
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
COPY fixes fixes
COPY models models
COPY public public
COPY queries queries
COPY shapes shapes
COPY tables tables
RUN chmod +x dist/cli/main.js \
  && ln -s /app/dist/cli/main.js /usr/local/bin/pressmark \
  && install -d -o node -g node /site \
  && install -d -o node -g node -m 770 /site/data

USER node
WORKDIR /site
VOLUME /site
EXPOSE 8080
# A large site may have to build its index and dumps first.
HEALTHCHECK --start-period=15m \
  CMD ["node", "-e", "fetch('http://127.0.0.1:8080/health').then((r) => process.exit(r.ok ? 0 : 1), () => process.exit(1))"]
ENTRYPOINT ["pressmark"]
CMD ["serve", "--host", "0.0.0.0"]
