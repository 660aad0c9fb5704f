import pytest

from digitpad.base import language
from digitpad.model.set_names import shown_set


@pytest.mark.parametrize(
    ("stored", "chinese"),
    [
        ("MNIST's test set, less 1,200 that it learned", "MNIST 测试集（除去学过的 1,200 个）"),
        ("a held-out 20% of data set 0a1f", "从 数据集 0a1f 中留出的 20%"),
        ("{marks}'s test part", "{marks} 的测试集"),
        ("data", "data"),
        ("data set two", "data set two"),
    ],
)
def test_our_names_for_sets_are_translated_and_users_names_are_not(stored, chinese):
    assert shown_set(stored) == stored
    language.use("zh_CN")
    assert shown_set(stored) == chinese
