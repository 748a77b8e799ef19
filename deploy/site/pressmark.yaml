# The settings that compose.yaml needs. docs/site.md has the others.
name: Library catalogue
baseUrl: http://127.0.0.1:8080

token: env:PRESSMARK_TOKEN
mirrorToken: env:PRESSMARK_MIRROR_TOKEN

sources:
  catalogue:
    files: exports/*
    every: 1h

sparql:
  store:
    query: http://virtuoso:8890/sparql
    update: http://virtuoso:8890/sparql-auth
    graphStore: http://virtuoso:8890/sparql-graph-crud-auth
    username: dba
    password: env:VIRTUOSO_PASSWORD

search:
  url: http://opensearch:9200
