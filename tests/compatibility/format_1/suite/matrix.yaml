# A release for each Python that the tests run on, so that each can run one column again.
format: 1
default: 2.8-2.10
pythons: [3.10.13, 3.11.7, 3.12.1, 3.13.0]
companions: [companion]
build: [builder==1.0]
cuda:
  pinned:
    pins: [nvidia-cudnn-cu11==8.0, nvidia-cuda-nvcc-cu11==8.0]
  and-cuda:
    extra: and-cuda
    without: [tensorrt]
releases:
  - tf: 2.8.1
    python: 3.10
    cuda: pinned
  - tf: 2.9.2
    python: 3.11
    cutoff: 2022-04-17T00:00:00Z
    cuda: pinned
  - tf: 2.10.0
    python: 3.12
    cutoff: 2022-05-17
    cuda: and-cuda
    stacks:
      heavy:
        version: 1.0
        cutoff: 2022-05-20T00:00:00Z
        pins: [latecomer==1.0]
        relax: [sidekick]
  - tf: 2.11.0
    python: 3.13
    cutoff: 2022-09-17T00:00:00Z
    cuda: and-cuda
    pins: [latecomer==1.0]
