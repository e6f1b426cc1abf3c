# The site on PostgreSQL and Redis. Put REGARD_URL and POSTGRES_PASSWORD in a file named .env,
# with any other setting of docs/hosting/running-a-site.md.
services:
  regard:
    build: .
    restart: unless-stopped
    env_file:
      - path: .env
        required: false
    # These take precedence over .env.
    environment:
      REGARD_URL: ${REGARD_URL:?the address people open, such as https://regard.example.org}
      DATABASE_URL: postgresql://regard:${POSTGRES_PASSWORD:?letters and digits}@postgres/regard
      REDIS_URL: redis://redis:6379/0
      REGARD_DATA_DIR: /data
      REGARD_HOST: 0.0.0.0
      REGARD_PORT: ${REGARD_PORT:-8000}
    ports:
      # For a proxy or tunnel on this machine. Drop 127.0.0.1 to serve a home network.
      - 127.0.0.1:${REGARD_PORT:-8000}:${REGARD_PORT:-8000}
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  postgres:
    image: postgres:15
    restart: unless-stopped
    # By default it logs each failed statement and row, whispers included.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: regard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username regard
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds nothing that must outlive it.
    command: ["redis-server", "--save", ""]

volumes:
  data:
  postgres:
