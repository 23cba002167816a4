# Set CROWDLINK_SECRET_KEY and POSTGRES_PASSWORD in a file named .env first: see docs/operating.md.
x-crowdlink: &crowdlink
  build: .
  restart: unless-stopped
  init: true
  # Long enough for requests and most jobs to end. A job that is cut short starts again by itself.
  stop_grace_period: 2m
  env_file: .env
  environment:
    DATABASE_URL: postgres://crowdlink:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/crowdlink
    REDIS_URL: redis://redis:6379/0
    CROWDLINK_SECRET_KEY: ${CROWDLINK_SECRET_KEY:?set it in .env}
    CROWDLINK_PUBLIC_URL: ${CROWDLINK_PUBLIC_URL:-}
  # The web service migrates the database, so the others start after it.
  depends_on:
    web: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *crowdlink
    command: crowdlink serve --host 0.0.0.0 --port 8000 --processes 2
    ports: ["${CROWDLINK_LISTEN:-127.0.0.1:8000}:8000"]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      retries: 60

  worker:
    <<: *crowdlink
    command: celery -A crowdlink.celery worker --concurrency 2 --hostname worker@%h

  # Takes no training and no fetching, so that imports, planning, payments and the sweep never wait behind them.
  quick-worker:
    <<: *crowdlink
    command: celery -A crowdlink.celery worker --concurrency 3 --hostname quick@%h --queues quick,money

  beat:
    <<: *crowdlink
    command: celery -A crowdlink.celery beat

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: crowdlink
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    stop_grace_period: 1m
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, crowdlink]
      interval: 2s
      retries: 60

  # Holds nothing that the database does not, so it needs no volume.
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save "" --maxmemory-policy noeviction
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      retries: 60

volumes:
  database:
