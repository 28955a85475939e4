import pytest

from tfrepro import masking


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("https://bob:made-up@host/simple", "https://***@host/simple"),
        ("postgres://bob:made/up@host/db", "postgres://***@host/db"),
        ("https://bob:made@up@host/a@v1", "https://***@host/a@v1"),
        ("/home/a/http:/bob:made-up@host/a.whl", "/home/a/http:/***@host/a.whl"),
        ("https://host/a.whl?token=made-up&b=1", "https://host/a.whl?token=***&b=1"),
        ("git+https://host:8080/a.git@v1", None),
        ("git+ssh://git@host/a.git@v1", None),
    ],
)
def test_the_login_in_an_address_is_masked(text, shown):
    assert masking.mask(text) == (shown or text)


def test_secrets_are_known_by_their_names():
    variables = {"HF_TOKEN": "first", "USE_AUTH": "true", "KEY_DTYPE": "string", "PWD": "/home"}
    assert masking.secrets_in_variables(variables) == {"first"}
    assert masking.secrets_in_arguments(["--api-key", "second", "--epochs=1000"]) == {"second"}
    settings = b'{"password": "third-one", "pad_token": "<padding>"}'
    assert masking.secrets_in_files({"a.json": settings, "a.txt": b"secret=fourth"}) == {
        "third-one"
    }
    assert masking.secrets_in_source("login(pw='fifth-one', images_key='pictures')") == {
        "fifth-one"
    }
