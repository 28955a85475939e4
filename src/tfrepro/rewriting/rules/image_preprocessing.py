"""`keras.preprocessing.image` lacks `ImageDataGenerator` in Keras 3, and `load_img` in 2.9 to 2.12.

Both are still under `tensorflow.keras`.
"""

from tfrepro.rewriting.moving import only_in_tf_keras
from tfrepro.rewriting.rule import Rule

RULE = Rule(
    only_in_tf_keras("preprocessing.image"),
    advice="Import it from `tensorflow.keras.preprocessing.image`.",
    names=["keras.preprocessing.image.*"],
    examples={
        "generator": """
            from keras.preprocessing.image import ImageDataGenerator, img_to_array

            image = img_to_array(np.ones((2, 2, 1)))
            result = ImageDataGenerator(rescale=0.5).standardize(image)
        """,
    },
)
