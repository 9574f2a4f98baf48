//! The error of a description of rules, and of its parts.

/// Why some rules cannot be built.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(pub(super) String);

/// Lets serde store a part of a description as the text that it prints and parses.
macro_rules! stored_as_text {
    ($type:ty) => {
        impl TryFrom<String> for $type {
            type Error = RulesError;
            fn try_from(text: String) -> Result<Self, RulesError> {
                text.parse()
            }
        }

        impl From<$type> for String {
            fn from(value: $type) -> Self {
                value.to_string()
            }
        }
    };
}
pub(super) use stored_as_text;
