FROM python:3.13-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /src
COPY pyproject.toml uv.lock README.md LICENSE ./
COPY app app
COPY static static
COPY templates templates
RUN UV_PROJECT_ENVIRONMENT=/opt/catlab \
    uv sync --locked --no-dev --no-editable --no-cache --compile-bytecode

FROM python:3.13-slim
RUN useradd --uid 10001 --no-create-home catlab && install -d -m 700 -o catlab /data
COPY --from=build /opt/catlab /opt/catlab
ENV PATH="/opt/catlab/bin:$PATH" CATLAB_HOME=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["catlab", "--share", "--no-browser"]
