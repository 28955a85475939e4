"""A sample of plain operations, on ties, NaN, and empty and negative inputs."""

import numpy as np
import tensorflow as tf
from showing import floats, show


def scenario_argmax_ties():
    """The index of the largest value when there are ties.

    Uses: tf.argmax
    """
    show("indices", tf.argmax([[1, 3, 3], [2, 2, 2]], axis=1))


def scenario_argmax_nan():
    """The index of the largest value when one is NaN.

    Uses: tf.argmax
    """
    show("index", tf.argmax([1.0, np.nan, 3.0]))


def scenario_reduce_max_nan():
    """The largest value when one is NaN.

    Uses: tf.reduce_max
    """
    show("maximum", tf.reduce_max([1.0, np.nan, 3.0]))


def scenario_reduce_max_empty():
    """The largest of no values.

    Uses: tf.reduce_max
    """
    show("maximum", tf.reduce_max(tf.zeros([0])))


def scenario_reduce_mean_empty():
    """The mean of no values.

    Uses: tf.reduce_mean
    """
    show("mean", tf.reduce_mean(tf.zeros([0])))


def scenario_reduce_mean_integers():
    """The mean of negative integers.

    Uses: tf.reduce_mean
    """
    show("mean", tf.reduce_mean([-1, -2]))


def scenario_maximum_nan():
    """The larger of a number and NaN.

    Uses: tf.maximum
    """
    show("maxima", tf.maximum([np.nan, 1.0], [1.0, np.nan]))


def scenario_top_k_ties():
    """The largest values when there are ties.

    Uses: tf.math.top_k
    """
    show("indices", tf.math.top_k([1, 3, 3, 2, 3], k=2).indices)


def scenario_sort_nan():
    """Sorting values of which one is NaN.

    Uses: tf.sort
    """
    show("sorted", tf.sort([2.0, np.nan, -1.0]))


def scenario_argsort_ties():
    """The descending order of values with ties.

    Uses: tf.argsort
    """
    show("order", tf.argsort([1, 3, 1, 3], direction="DESCENDING", stable=True))


def scenario_round_halves():
    """Rounding halves.

    Uses: tf.round
    """
    show("rounded", tf.round([-1.5, -0.5, 0.5, 1.5, 2.5]))


def scenario_floormod_negative():
    """The remainder of negative numbers.

    Uses: tf.math.floormod
    """
    show("remainders", tf.math.floormod([-7.0, 7.0, -7.0], [2.0, -2.0, -2.0]))


def scenario_divide_no_nan_edges():
    """Safe division of zero, infinity and NaN by zero.

    Uses: tf.math.divide_no_nan
    """
    show("quotients", tf.math.divide_no_nan([0.0, np.inf, np.nan], 0.0))


def scenario_pow_negative():
    """Powers of negative numbers and of zero.

    Uses: tf.pow
    """
    show("powers", tf.pow([-8.0, -2.0, 0.0], [0.5, 3.0, 0.0]))


def scenario_sign_nan():
    """The sign of zero and of NaN.

    Uses: tf.sign
    """
    show("signs", tf.sign([-2.0, 0.0, np.nan]))


def scenario_clip_nan():
    """Clipping infinity and NaN.

    Uses: tf.clip_by_value
    """
    show("clipped", tf.clip_by_value([-np.inf, np.nan, 5.0], 0.0, 1.0))


def scenario_clip_norm_of_zeros():
    """Clipping the norm of rows of which one is zero.

    Uses: tf.clip_by_norm
    """
    show("clipped", tf.clip_by_norm([[0.0, 0.0], [3.0, 4.0]], 1.0, axes=1))


def scenario_cumsum_reversed():
    """An exclusive cumulative sum from the end.

    Uses: tf.cumsum
    """
    show("sums", tf.cumsum([1, -2, 3], exclusive=True, reverse=True))


def scenario_logsumexp_extremes():
    """The log of a sum of exponentials of extreme values.

    Uses: tf.reduce_logsumexp
    """
    show("results", tf.reduce_logsumexp([[1000.0, 1000.0], [-np.inf, -np.inf]], 1))


def scenario_segment_mean_gaps():
    """The means of segments when one is empty and an id is negative.

    Uses: tf.math.unsorted_segment_mean
    """
    show("means", tf.math.unsorted_segment_mean([1.0, 3.0, 9.0], [2, 2, -1], 3))


def scenario_bincount_weights():
    """Counting repeated values with fractional weights.

    Uses: tf.math.bincount(weights)
    """
    show("counts", tf.math.bincount([1, 1, 3], weights=[0.5, 0.25, -1.0]))


def scenario_confusion_matrix_repeats():
    """A confusion matrix with repeated pairs.

    Uses: tf.math.confusion_matrix
    """
    show("matrix", tf.math.confusion_matrix([0, 1, 1], [1, 1, 1]))


def scenario_one_hot_out_of_range():
    """One-hot rows for indices that are out of range.

    Uses: tf.one_hot
    """
    show("rows", tf.one_hot([-1, 1, 2], 2))


def scenario_unique_nan():
    """The unique values among repeats and NaN.

    Uses: tf.unique
    """
    show("values", tf.unique([2.0, np.nan, 2.0, np.nan]).y)


def scenario_searchsorted_ties():
    """Where values go in a sorted list with ties.

    Uses: tf.searchsorted
    """
    show("places", tf.searchsorted([1, 2, 2, 3], [2, 0, 9], side="right"))


def scenario_scatter_repeats():
    """Scattering to an index that repeats.

    Uses: tf.scatter_nd
    """
    show("result", tf.scatter_nd([[1], [1], [0]], [1.0, 2.0, 5.0], [3]))


def scenario_saturate_cast_range():
    """Casting fractions and values that are out of range to bytes.

    Uses: tf.saturate_cast
    """
    show("bytes", tf.saturate_cast([-3.0, 1.9, 300.0], tf.uint8))


def scenario_relu_nan():
    """The rectifier of NaN and of infinities.

    Uses: tf.nn.relu
    """
    show("outputs", tf.nn.relu([np.nan, -np.inf, np.inf]))


def scenario_softmax_masked_row():
    """The softmax of rows that are partly or wholly minus infinity.

    Uses: tf.nn.softmax
    """
    show("rows", tf.nn.softmax([[0.0, -np.inf], [-np.inf, -np.inf]]))


def scenario_gelu_negative():
    """The exact GELU of negative and positive values.

    Uses: tf.nn.gelu
    """
    show("outputs", tf.nn.gelu([-2.0, -0.5, 0.0, 2.0]))


def scenario_l2_normalize_zeros():
    """Normalizing rows of which one is zero.

    Uses: tf.math.l2_normalize
    """
    show("rows", tf.math.l2_normalize([[0.0, 0.0], [-3.0, 4.0]], axis=1))


def scenario_sigmoid_entropy_extremes():
    """The sigmoid cross-entropy of extreme logits.

    Uses: tf.nn.sigmoid_cross_entropy_with_logits
    """
    show("losses", tf.nn.sigmoid_cross_entropy_with_logits([1.0, 0.0, 0.5], [-100.0, 100.0, 0.0]))


def scenario_in_top_k_ties():
    """Whether a class is among the best when scores tie.

    Uses: tf.math.in_top_k
    """
    show("hits", tf.math.in_top_k([1, 2], [[0.4, 0.4, 0.2], [0.4, 0.4, 0.2]], k=1))


def scenario_max_pool_nan():
    """Max pooling over NaN and negative values.

    Uses: tf.nn.max_pool1d
    """
    show("pooled", tf.nn.max_pool1d([[[np.nan], [1.0], [-2.0], [-3.0]]], 2, 2, "VALID"))


def scenario_avg_pool_padding():
    """Average pooling at a padded edge.

    Uses: tf.nn.avg_pool2d
    """
    show("pooled", tf.nn.avg_pool2d(floats(1, 3, 3, 1), 2, 2, "SAME"))


def scenario_conv_uneven_padding():
    """A strided convolution whose padding is uneven.

    Uses: tf.nn.conv2d
    """
    show("output", tf.nn.conv2d(floats(1, 4, 4, 1), floats(3, 3, 1, 1), 2, "SAME"))


def scenario_moments_large_mean():
    """The variance of values that are far from zero.

    Uses: tf.nn.moments
    """
    show("mean and variance", tf.nn.moments(tf.constant([10000.0, 10002.0]), [0]))


def scenario_resize_bilinear():
    """Enlarging an image by a fraction.

    Uses: tf.image.resize
    """
    show("image", tf.image.resize(floats(2, 2, 1), (2, 3)))


def scenario_resize_nearest():
    """Shrinking an image to its nearest pixels.

    Uses: tf.image.resize(method)
    """
    show("image", tf.image.resize(floats(4, 4, 1), (2, 3), method="nearest"))


def scenario_resize_antialiased():
    """Shrinking an image with antialiasing.

    Uses: tf.image.resize(antialias)
    """
    show("image", tf.image.resize(floats(5, 5, 1), (2, 2), "bicubic", antialias=True))


def scenario_resize_with_pad():
    """Resizing an image with padding to keep its proportions.

    Uses: tf.image.resize_with_pad
    """
    show("image", tf.image.resize_with_pad(floats(2, 4, 1), 3, 2))


def scenario_image_to_bytes():
    """Converting fractions to an image of bytes.

    Uses: tf.image.convert_image_dtype
    """
    show("bytes", tf.image.convert_image_dtype([-0.1, 0.5, 0.999, 1.2], tf.uint8, saturate=True))


def scenario_hsv_of_grey():
    """The hue of grey and of tied channels.

    Uses: tf.image.rgb_to_hsv
    """
    show("colours", tf.image.rgb_to_hsv([[0.5, 0.5, 0.5], [1.0, 0.0, 1.0]]))


def scenario_standardize_flat_image():
    """Standardizing an image of one colour.

    Uses: tf.image.per_image_standardization
    """
    show("image", tf.image.per_image_standardization(tf.ones((2, 2, 1))))


def scenario_suppression_ties():
    """Suppressing overlapping boxes whose scores tie.

    Uses: tf.image.non_max_suppression
    """
    result = tf.image.non_max_suppression(
        [[0, 0, 1, 1], [0, 0, 1, 0.9], [2, 2, 3, 3]], [0.5, 0.5, 0.5], 3
    )
    show("kept", result)


def scenario_crop_beyond_edge():
    """Cropping a box that reaches beyond the image.

    Uses: tf.image.crop_and_resize
    """
    result = tf.image.crop_and_resize(floats(1, 3, 3, 1), [[0.25, 0.25, 1.5, 1.0]], [0], (2, 2))
    show("crop", result)


def scenario_matmul_empty():
    """The product of matrices whose inner size is zero.

    Uses: tf.matmul
    """
    show("product", tf.matmul(tf.zeros((2, 0)), tf.zeros((0, 2))))


def scenario_pinv_singular():
    """The pseudo-inverse of a singular matrix.

    Uses: tf.linalg.pinv
    """
    show("inverse", tf.linalg.pinv([[1.0, 2.0], [2.0, 4.0]]))


def scenario_slogdet_negative():
    """The sign and logarithm of a negative determinant.

    Uses: tf.linalg.slogdet
    """
    show("sign and logarithm", tf.linalg.slogdet([[1.0, 2.0], [3.0, 4.0]]))


def scenario_singular_values():
    """The singular values of a wide matrix.

    Uses: tf.linalg.svd
    """
    show("values", tf.linalg.svd(floats(2, 3), compute_uv=False))


def scenario_lstsq_overdetermined():
    """The least-squares line through three points.

    Uses: tf.linalg.lstsq
    """
    show("solution", tf.linalg.lstsq([[1.0, 0], [1, 1], [1, 2]], [[1.0], [2], [4]]))


def scenario_split_empty_fields():
    """Splitting strings that are empty or have empty fields.

    Uses: tf.strings.split
    """
    show("fields", tf.strings.split(["a,,b", ""], ","))


def scenario_number_from_string():
    """Parsing numbers with spaces, exponents and special names.

    Uses: tf.strings.to_number
    """
    show("numbers", tf.strings.to_number([" 1.5", "-1e3", "nan", "inf"]))


def scenario_string_from_number():
    """Formatting fractions, large numbers and NaN.

    Uses: tf.strings.as_string
    """
    show("strings", tf.strings.as_string([0.5, -1e10, np.nan]))


def scenario_lower_accents():
    """Lower case of accented letters.

    Uses: tf.strings.lower
    """
    show("strings", tf.strings.lower(["ÉCOLE"], encoding="utf-8"))


def scenario_hash_buckets():
    """The hash buckets of strings, of which one is empty.

    Uses: tf.strings.to_hash_bucket_fast
    """
    show("buckets", tf.strings.to_hash_bucket_fast(["", "cat", "dog"], 1000))


def scenario_regex_empty_match():
    """Replacing a pattern that can match nothing.

    Uses: tf.strings.regex_replace
    """
    show("strings", tf.strings.regex_replace(["a12b", ""], "[0-9]*", "-"))


def scenario_stft_padded():
    """The magnitudes of a short-time Fourier transform whose last frame is padded.

    Uses: tf.signal.stft
    """
    show("magnitudes", tf.abs(tf.signal.stft(floats(7), 4, 3, pad_end=True)))


def scenario_hann_odd():
    """A periodic Hann window of odd length.

    Uses: tf.signal.hann_window
    """
    show("window", tf.signal.hann_window(5))


def scenario_dct_orthonormal():
    """An orthonormal discrete cosine transform.

    Uses: tf.signal.dct
    """
    show("coefficients", tf.signal.dct(floats(5), norm="ortho"))


def scenario_mel_weights():
    """The weights of a small mel filter bank.

    Uses: tf.signal.linear_to_mel_weight_matrix
    """
    show("weights", tf.signal.linear_to_mel_weight_matrix(2, 6))
