FROM python:3.15-slim AS build
WORKDIR /source
COPY requirements/run.txt requirements/run.txt
RUN python -m venv /opt/regard
RUN /opt/regard/bin/pip install --quiet --require-hashes --requirement requirements/run.txt
COPY . .
RUN /opt/regard/bin/pip install --quiet --no-deps .

FROM python:3.15-slim
RUN useradd --system regard && install --directory --owner regard --mode 700 /data
COPY --from=build /opt/regard /opt/regard
USER regard
ENV PATH=/opt/regard/bin:$PATH REGARD_DATA_DIR=/data REGARD_HOST=0.0.0.0
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-m", "regard_site.health_probe"]
CMD ["regard", "serve"]
