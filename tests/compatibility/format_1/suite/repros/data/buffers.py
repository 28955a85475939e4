from limits.sizes import CAPACITY


def fill(count):
    if count > CAPACITY:
        print("W stand-in: the buffer is full")
