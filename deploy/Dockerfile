# Untested: this image has not been built. From the project's root:
#   docker build -f deploy/Dockerfile -t cua-hub .
FROM python:3.12-slim AS build
COPY . /source
RUN python -m venv /opt/cua-hub && /opt/cua-hub/bin/pip install --no-cache-dir "/source[redis]"

FROM python:3.12-slim
COPY --from=build /opt/cua-hub /opt/cua-hub
RUN useradd --system hub && install -d -o hub /var/lib/cua-hub
USER hub
ENV PATH=/opt/cua-hub/bin:$PATH \
    CUA_HUB_HOST=0.0.0.0 \
    CUA_HUB_STATE_DIR=/var/lib/cua-hub \
    CUA_HUB_LOG_FORMAT=json
VOLUME /var/lib/cua-hub
EXPOSE 8700
HEALTHCHECK --interval=10s --start-period=10s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8700/_hub/health')"]
ENTRYPOINT ["cua-hub"]
CMD ["serve"]
