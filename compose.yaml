# Serves a scenario to this machine's port 7447. First put a token in the file docker/token.
name: npcsim

services:
  npcsim:
    build:
      context: .
      dockerfile: docker/Dockerfile
    image: npcsim
    command: [serve, "${SCENARIO:-tag}", --listen, "0.0.0.0:7447", --token-file, /run/secrets/npcsim_token]
    ports:
      - "127.0.0.1:7447:7447"
    volumes:
      - "${SCENARIOS:-./scenarios}:/scenarios:ro"
    secrets:
      - npcsim_token
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

secrets:
  npcsim_token:
    file: docker/token
