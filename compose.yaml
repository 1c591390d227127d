# The team server on PostgreSQL. See docs/deploying.md for the .env file that it needs.
services:
  asknown:
    build: .
    restart: unless-stopped
    environment:
      ASKNOWN_STORE: postgres://asknown@postgres/asknown
      ASKNOWN_SECRET: ${ASKNOWN_SECRET:?}
      ASKNOWN_URL: ${ASKNOWN_URL:-http://localhost:8473}
      PGPASSWORD: ${DATABASE_PASSWORD:?}
    ports:
      # For a proxy on this machine, which adds TLS.
      - 127.0.0.1:8473:8473
    stop_grace_period: 30s
    logging:
      driver: local
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      DATABASE_PASSWORD: ${DATABASE_PASSWORD:?}
    configs:
      - source: role
        target: /docker-entrypoint-initdb.d/role.sql
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, since only the socket is open while the database is being set up.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30

configs:
  # An ordinary role, since row-level security does not bind a superuser.
  role:
    content: |
      \getenv password DATABASE_PASSWORD
      create role asknown login password :'password';
      create database asknown owner asknown;
      \connect asknown
      create extension vector;

volumes:
  postgres:
