"""Whether one environment or image works. It is built if need be."""

from collections.abc import Iterator
from pathlib import Path

from tfrepro.errors import HarnessError
from tfrepro.execution import health
from tfrepro.execution.environment import Environment
from tfrepro.execution.session import Session
from tfrepro.features.doctor import cuda_survey
from tfrepro.features.doctor.attempting import attempt
from tfrepro.features.doctor.result import Finding
from tfrepro.formats import Model
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.verdicts.evidence import of_observation
from tfrepro.worker.protocol import Script, Trial

# Loading every library at once takes far more than a script does.
MEMORY_MB = 16_384


class CudaSurvey(Model):
    """Which CUDA libraries and tools an environment can use, as `cuda_survey.py` reports it."""

    is_cuda_build: bool
    # Each library's error when it was loaded or called, or None if it works.
    libraries: dict[str, str | None]
    has_libdevice: bool
    ptxas: str | None
    driver_error: str | None


def examine(spec: EnvironmentSpec, session: Session) -> Iterator[Finding]:
    """Check one environment. Without a GPU, a CUDA build is checked as far as it can be."""
    label = spec.label

    def check() -> Iterator[Finding]:
        with session.environment(spec) as environment:
            python = health.check(environment.observe, label, "cpu").python
            yield Finding(label, "ok", f"builds a Dense layer on Python {python}")
            if spec.build == "cuda":
                yield from cuda_findings(label, _survey(environment))
            if session.device == "gpu":
                gpu = environment.check_health(environment, False).gpu
                yield Finding(label, "ok", f"ran a convolution, an LSTM and XLA on {gpu}")

    return attempt(label, check)


def cuda_findings(label: str, survey: CudaSurvey) -> Iterator[Finding]:
    """Turn a survey into findings. A missing driver is a note, not a problem."""
    if not survey.is_cuda_build:
        yield Finding(label, "problem", "is not the CUDA build; check `cuda` in matrix.yaml")
        return
    failed = {name: error for name, error in survey.libraries.items() if error}
    need_driver = [name for name, error in failed.items() if error.startswith(cuda_survey.DRIVER)]
    loaded = [name for name in survey.libraries if name not in failed]
    cudnn_parts = [name for name in loaded if name.startswith("libcudnn_")]
    called = [name for name in loaded if name not in cudnn_parts]
    remedy = "add or change its wheel under `cuda` in matrix.yaml"
    problems = []
    for name, error in failed.items():
        if name not in need_driver:
            problems.append(f"cannot use {name} ({error}); {remedy}")
    if not survey.has_libdevice:
        problems.append(f"has no libdevice for XLA; {remedy}")
    if not survey.ptxas:
        problems.append(f"has no ptxas that runs; {remedy}")

    yield Finding(label, "ok", "is the CUDA build")
    if called:
        yield Finding(label, "ok", f"loads and calls {', '.join(called)}")
    if cudnn_parts:
        yield Finding(label, "ok", f"loads {', '.join(cudnn_parts)}")
    if survey.has_libdevice and survey.ptxas:
        yield Finding(label, "ok", f"has libdevice and ptxas {survey.ptxas} for XLA")
    yield from (Finding(label, "problem", problem) for problem in problems)
    if survey.driver_error:
        text = f"{'also' if problems else 'only'} the driver, {cuda_survey.DRIVER}, is missing"
        if need_driver:
            text += f"; {', '.join(need_driver)} cannot load without it"
        yield Finding(label, "note", text)


def _survey(environment: Environment) -> CudaSurvey:
    script = Script("cuda_survey.py", Path(cuda_survey.__file__).read_text())
    seen = environment.observe(Trial(script, collect=["*.json"], timeout=600, memory_mb=MEMORY_MB))
    if not seen.files:
        raise HarnessError(f"CUDA could not be surveyed: {of_observation(seen).detail}")
    return CudaSurvey.model_validate_json(seen.files["survey.json"])
