import pytest

from tests.support.secrets import SECRET_FORMS
from tfrepro.execution import secrets
from tfrepro.log_masking import mask_log, mask_part
from tfrepro.worker.protocol import Ending, Observation


@pytest.mark.parametrize(
    "text",
    [
        "KeyError: 'x'",
        "KeyError: 'password'\nValueError: bad",
        "Missing data for key=dense_1/kernel, key='conv2d_12', cache_key=a1b2c3d4e5",
        "{'key': 'input_1', 'monitor_key': 'val_loss'}",
        "pad_token='<pad>', eos_token=</s>, next_token='running', token='<extra_id_0>'",
        "Unexpected token: something",
        "use_auth_token=True, password=None, MAX_TOKEN=512, PWD=/home/bob",
        "forward pass: 0.123456789",
        "{'password': <KerasTensor shape=(None, 1)>}",
        "Colocation: loc:@dense/kernel,loc:@dense/bias on /job:localhost/device:CPU:0",
        "tensorflow/tensorflow:2.15.0@sha256:abcd git@host:team/repo@v1 mailto:bob@host.org",
        r"git+https://host:8080/a.git@v1 https:\/\/host:8080\/a.git@v1",
        "See https://example.org\n@tf.function",
        "Serving on http://localhost:6006\nbob@host.org",
        'login(password=password, api_key=os.environ["KEY"])',
        'getpass("Password: ")\nprint("done")',
        "usage: train.py [--api-key API_KEY]\nerror: argument --token: expected one argument",
        "Missing API_KEY: set it first",
        "Unknown token: Conv2D_1, token: ResNet50V2, token=dense_float32",
        'print("X_API_KEY="+val("g"), "password=%s" % word)',
        "docker run -u 1000:1000 -p80:80 mysql:8; mysql -p name; mkdir -p a",
        "['user', 'password', 'email'], ('key', 'dense_1'), <token>word</token>",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask_log(text) == text


@pytest.mark.parametrize("form", SECRET_FORMS)
def test_each_form_of_secret_is_masked_in_what_a_script_printed(form):
    text = f"before {form} after"
    seen = secrets.masked(Observation(Ending.FINISHED, 0, output=text, stdout=text), set())
    assert seen.output == seen.stdout
    assert "Zq8" not in seen.output and "p77" not in seen.output
    assert seen.output.startswith("before ") and seen.output.endswith(" after")
    assert seen.output.count("\n") == form.count("\n")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("{'password': 'pw', 'user': 'bob'}", "{'password': '***', 'user': 'bob'}"),
        ("['--password','swordfish','--token=abc']", "['--password','***','--token=***']"),
        ("auth=('bob', 'correcthorse')", "auth=('bob', '***')"),
        ("['curl', '-u', 'bob:pw', 'host']", "['curl', '-u', 'bob:***', 'host']"),
        ("Authorization: Bearer abc", "Authorization: Bearer ***"),
        ("https://host/a?token=abc&b=1", "https://host/a?token=***&b=1"),
        ("API_KEY=abc\nEpoch 1/2", "API_KEY=***\nEpoch 1/2"),
        ("API_KEY=abc\nValueError: bad", "API_KEY=***\nValueError: bad"),
        (f"ghp_{'a1' * 18}\nEpoch 1/2", "***\nEpoch 1/2"),
        (f"ghp_{'a1' * 9}\n{'a1' * 9} next", "***\n next"),
    ],
)
def test_only_the_secret_is_masked(text, shown):
    assert mask_log(text) == shown


def test_a_part_that_cuts_a_secret_does_not_show_its_half():
    text = "a https://bob:made-up@host b"
    assert mask_part(text, 0, 17) == "a https://***"
    assert mask_part(text, 17, len(text)) == "***@host b"


@pytest.mark.not_quick
@pytest.mark.parametrize(
    "piece",
    [
        *("a", " ", "a://b:c", "a:b", "token=", "token='", "--token ", "?a", "password=1a\n"),
        *("-u a:", "mysql ", "%3A%2F%2F", "auth=('a', '", "('a', '", "<a>", "pw=['a',"),
    ],
)
def test_a_long_line_is_read_in_one_pass(piece):
    """A pattern that reads the rest of the line from each start would take hours here."""
    assert mask_log(piece * (500_000 // len(piece)) + " and bob@host").endswith("@host")
