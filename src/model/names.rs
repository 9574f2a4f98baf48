//! The words for choices, which flags, files and messages share.

use std::fmt::Display;

use itertools::Itertools;

/// A word that names none of the choices. Its message lists them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {what} {word:?}; choose from {choices}")]
pub struct UnknownName {
    what: &'static str,
    word: String,
    choices: String,
}

/// The choice that prints as `word`, in either case. `what` says in an error what they all are.
pub(crate) fn named<T: Copy + Display>(
    what: &'static str,
    all: &[T],
    word: &str,
) -> Result<T, UnknownName> {
    let known = all.iter().find(|known| known.to_string().eq_ignore_ascii_case(word.trim()));
    known.copied().ok_or_else(|| UnknownName {
        what,
        word: word.to_owned(),
        choices: all.iter().join(", "),
    })
}

/// Gives an enum that derives `strum`'s `VariantArray` and `IntoStaticStr` its `ALL`, `name` and
/// `Display`, so that users need not import those traits. With `parsed as "what"`, it also gives `FromStr`.
macro_rules! names {
    ($type:ident) => {
        impl $type {
            /// Every one, in the order in which they are declared.
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

            /// The word for it in flags and files, which is also what it prints as.
            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
    ($type:ident parsed as $what:literal) => {
        $crate::model::names!($type);

        impl std::str::FromStr for $type {
            type Err = $crate::model::UnknownName;

            fn from_str(word: &str) -> Result<Self, Self::Err> {
                $crate::model::named($what, Self::ALL, word)
            }
        }
    };
}
pub(crate) use names;
