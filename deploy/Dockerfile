# From the repository's root: docker build -f deploy/Dockerfile -t dicecup .
FROM python:3.11-slim AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
# The dependencies get a layer of their own, which a change of code leaves alone.
COPY requirements.txt ./
RUN python -m venv /opt/dicecup \
    && grep == requirements.txt > pins.txt \
    && /opt/dicecup/bin/pip install --requirement pins.txt
COPY . ./
RUN /opt/dicecup/bin/pip install --no-deps .

FROM python:3.11-slim
# With FriBiDi, Pillow draws Arabic and Hebrew names in their own letters.
RUN apt-get update && apt-get install --yes --no-install-recommends libfribidi0 && rm -rf /var/lib/apt/lists
RUN useradd --uid 10001 --create-home dicecup && install -d -o dicecup -m 700 /data
COPY --from=build /opt/dicecup /opt/dicecup
ENV PATH=/opt/dicecup/bin:$PATH PYTHONUNBUFFERED=1 HOST=0.0.0.0 PORT=8000 DICECUP_DATA_DIR=/data
USER 10001
WORKDIR /home/dicecup
# Holds the embedded store, if REDIS_URL is not set.
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; web = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT']), timeout=5); web.request('GET', '/healthz'); raise SystemExit(web.getresponse().status != 200)"]
CMD ["dicecup", "serve"]
