"""Whether one environment or image works. It is built if need be."""

from collections.abc import Iterator
from pathlib import Path

from tfrepro.errors import HarnessError
from tfrepro.execution import health
from tfrepro.execution.environment import Environment
from tfrepro.execution.session import Session
from tfrepro.features.doctor import cuda_survey
from tfrepro.features.doctor.finding import Finding, attempt
from tfrepro.formats import Model
from tfrepro.planning.spec import EnvironmentSpec
from tfrepro.verdicts.evidence import of_observation
from tfrepro.worker.protocol import Script, Trial

# Loading every library at once takes far more than a script does.
MEMORY_MB = 16_384


class CudaSurvey(Model):
    """Which CUDA libraries and tools an environment can use, as `cuda_survey.py` reports it."""

    is_cuda_build: bool
    # Each with what went wrong in loading or calling it, if anything did.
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
    broken = {name: e for name, e in failed.items() if not e.startswith(cuda_survey.DRIVER)}
    loaded = [name for name in survey.libraries if name not in failed]
    parts = [name for name in loaded if name.startswith("libcudnn_")]
    called = [name for name in loaded if name not in parts]
    remedy = "add or change its wheel under `cuda` in matrix.yaml"
    problems = [f"cannot use {name} ({error}); {remedy}" for name, error in broken.items()]
    problems += [] if survey.has_libdevice else [f"has no libdevice for XLA; {remedy}"]
    problems += [] if survey.ptxas else [f"has no ptxas that runs; {remedy}"]

    yield Finding(label, "ok", "is the CUDA build")
    if called:
        yield Finding(label, "ok", f"loads and calls {', '.join(called)}")
    if parts:
        yield Finding(label, "ok", f"loads {', '.join(parts)}")
    if survey.has_libdevice and survey.ptxas:
        yield Finding(label, "ok", f"has libdevice and ptxas {survey.ptxas} for XLA")
    yield from (Finding(label, "problem", problem) for problem in problems)
    if survey.driver_error:
        waiting = ", ".join(name for name in failed if name not in broken)
        text = f"{'also' if problems else 'only'} the driver, {cuda_survey.DRIVER}, is missing"
        yield Finding(label, "note", text + (f"; {waiting} cannot load without it" * bool(waiting)))


def _survey(environment: Environment) -> CudaSurvey:
    script = Script("cuda_survey.py", Path(cuda_survey.__file__).read_text())
    seen = environment.observe(Trial(script, collect=["*.json"], timeout=600, memory_mb=MEMORY_MB))
    if not seen.files:
        raise HarnessError(f"CUDA could not be surveyed: {of_observation(seen).detail}")
    return CudaSurvey.model_validate_json(seen.files["survey.json"])
