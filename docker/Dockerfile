# The server alone. Build it from the top of the repository: docker build -f docker/Dockerfile -t npcsim .
ARG BASE_IMAGE=debian:12-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /source
# On its own, so that a change to the code does not install the compiler again.
COPY dev ./
RUN ./dev deps server package
COPY . ./
RUN cmake --preset release -DNPCSIM_VIEWER=OFF -DBUILD_TESTING=OFF \
 && cmake --build --preset release --parallel "$(nproc)" \
 && cpack --config build/release/CPackConfig.cmake -G DEB -B /packages

FROM ${BASE_IMAGE}
COPY --from=build /packages/npcsim_*.deb /tmp/
RUN apt-get update -qq \
 && apt-get install -qq --no-install-recommends /tmp/npcsim_*.deb \
 && apt-get clean \
 && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
 && useradd --uid 10001 --home-dir /scenarios --create-home --skel /dev/null npcsim
USER 10001
WORKDIR /scenarios
EXPOSE 7447
HEALTHCHECK --interval=15s --timeout=10s \
  CMD ["npcsim", "ping", "127.0.0.1:7447", "--token-file", "/run/secrets/npcsim_token"]
ENTRYPOINT ["npcsim"]
CMD ["serve", "tag", "--listen", "0.0.0.0:7447", "--token-file", "/run/secrets/npcsim_token"]
