# The same service as ../compose.yaml, whose folder a relative SCENARIOS starts from.
name: npcsim

services:
  npcsim:
    extends:
      file: ../compose.yaml
      service: npcsim

secrets:
  npcsim_token:
    file: token
