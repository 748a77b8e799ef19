# A publishing server and a mirror behind a balancer, with the remote engines. See docs/deployment.md.
name: pressmark

x-pressmark: &pressmark
  build: ..
  restart: unless-stopped

x-secrets: &secrets
  PRESSMARK_MIRROR_TOKEN: ${PRESSMARK_MIRROR_TOKEN:?Set it in .env}
  VIRTUOSO_PASSWORD: ${VIRTUOSO_PASSWORD:?Set it in .env}

services:
  publisher:
    <<: *pressmark
    environment:
      <<: *secrets
      PRESSMARK_TOKEN: ${PRESSMARK_TOKEN:?Set it in .env}
    volumes:
      - ./site:/site
      - publisher:/site/data
    # For the admin page, changes and metrics, from this host only.
    ports: ["127.0.0.1:8081:8080"]
    depends_on: [virtuoso, opensearch]

  mirror:
    <<: *pressmark
    command: [serve, --host, 0.0.0.0, --mirror, "http://publisher:8080"]
    environment: *secrets
    volumes:
      - ./site:/site:ro
      - mirror:/site/data
    depends_on: [publisher]

  proxy:
    image: nginx:stable
    restart: unless-stopped
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    ports: ["8080:8080"]
    # nginx looks the servers' addresses up once, when it starts.
    depends_on:
      publisher: { condition: service_started, restart: true }
      mirror: { condition: service_started, restart: true }

  # The engines have no published port: the public reaches them only through Pressmark.
  virtuoso:
    image: openlink/virtuoso-opensource-7:7.2.13
    restart: unless-stopped
    environment:
      DBA_PASSWORD: ${VIRTUOSO_PASSWORD:?Set it in .env}
      # About 6 GB of memory.
      VIRT_PARAMETERS_NumberOfBuffers: 680000
      VIRT_PARAMETERS_MaxDirtyBuffers: 500000
      # Above sparql.maxResults, so that Pressmark's limit is the one that counts.
      VIRT_SPARQL_ResultSetMaxRows: 2000000
    volumes:
      - virtuoso:/database
    stop_grace_period: 2m

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    restart: unless-stopped
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms2g -Xmx2g
    volumes:
      - opensearch:/usr/share/opensearch/data

volumes:
  publisher:
  mirror:
  virtuoso:
  opensearch:
