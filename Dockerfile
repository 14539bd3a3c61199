# docker build -t seedwalk . && docker run --read-only -p 8080:8080 -v seedwalk:/state seedwalk
# docs/deployment.md tells what may be mounted at /data.
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /build/seedwalk
COPY deploy/install.sh deploy/packages.txt deploy/
RUN deploy/install.sh build package
COPY . .
# As a package, so that the next stage gets exactly the libraries that the binary links.
RUN dpkg-buildpackage --build=binary --no-sign --no-check-builddeps \
    && mv ../seedwalk_*.deb /seedwalk.deb

FROM ${BASE}
COPY --from=build /seedwalk.deb /tmp/
RUN groupadd --gid 10001 seedwalk \
    && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /state seedwalk \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        /tmp/seedwalk.deb curl ca-certificates \
    && apt-get clean && rm -rf /tmp/seedwalk.deb /var/lib/apt/lists/* \
    && mkdir /data \
    && install -d -o seedwalk -g root -m 770 /state
COPY deploy/container/entrypoint.sh /usr/local/bin/seedwalk-entrypoint

ENV XDG_STATE_HOME=/state SEEDWALK_PORT=8080
USER 10001:10001
WORKDIR /state
VOLUME /state
EXPOSE 8080
# The first start may have to download and index a network.
HEALTHCHECK --interval=15s --timeout=5s --start-period=30m \
    CMD curl -fsS --noproxy '*' -o /dev/null "http://127.0.0.1:$SEEDWALK_PORT/healthz"
ENTRYPOINT ["seedwalk-entrypoint"]
