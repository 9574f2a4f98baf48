//! Which vector instructions the tuned kernels use. The choice is made once, at run time.

pub(crate) mod slice;

use std::sync::OnceLock;

/// The environment variable that forces a level.
const VARIABLE: &str = "CLUESAT_SIMD";

/// A set of instructions. Code for a level may run only if [`Level::is_supported`] says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Plain Rust.
    Portable,
    /// `avx2,bmi1,bmi2,lzcnt,popcnt`
    Avx2,
    /// Those, and `avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq`
    Avx512,
}

impl Level {
    /// The best supported level, or the supported one that the environment forces.
    pub(crate) fn current() -> Self {
        static CURRENT: OnceLock<Level> = OnceLock::new();
        *CURRENT.get_or_init(|| {
            Self::forced().ok().flatten().or(Self::available().last()).unwrap_or(Self::Portable)
        })
    }

    /// Every supported level, the plainest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        [Self::Portable, Self::Avx2, Self::Avx512].into_iter().filter(|level| level.is_supported())
    }

    #[cfg(target_arch = "x86_64")]
    pub(crate) fn is_supported(self) -> bool {
        macro_rules! has {
            ($($feature:tt),*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
        }
        match self {
            Self::Portable => true,
            Self::Avx2 => has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt"),
            Self::Avx512 => {
                Self::Avx2.is_supported()
                    && has!("avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
                    && has!("avx512vbmi", "avx512vbmi2", "avx512bitalg", "avx512vpopcntdq")
            }
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub(crate) fn is_supported(self) -> bool {
        self == Self::Portable
    }

    /// The vector library's proof that this level's instructions are there.
    pub(crate) fn tokens(self) -> fearless_simd::Level {
        use fearless_simd::Level as Tokens;
        match self {
            Self::Portable => Tokens::baseline(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Tokens::new().as_avx2().map_or(Tokens::baseline(), Tokens::Avx2),
            _ => Tokens::new(),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    fn forced() -> Result<Option<Self>, VectorPathError> {
        let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) else {
            return Ok(None);
        };
        let level = Self::available().find(|level| name == level.name());
        level.map(Some).ok_or_else(|| VectorPathError(name.to_string_lossy().into_owned()))
    }
}

/// `CLUESAT_SIMD` names a path that does not exist or that this processor lacks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{VARIABLE} is {0:?}, but this processor has only: {paths}", paths = Level::available().map(Level::name).collect::<Vec<_>>().join(", "))]
pub struct VectorPathError(String);

/// The vector path in use: `avx512`, `avx2` or `portable`.
///
/// It is the best that the processor has, unless the environment variable `CLUESAT_SIMD` names
/// another. The solvers ignore a name that they cannot honour; this function reports it.
///
/// ```
/// assert!(["avx512", "avx2", "portable"].contains(&cluesat::vector_path()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn vector_path() -> Result<&'static str, VectorPathError> {
    Level::forced().map(|_| Level::current().name())
}
