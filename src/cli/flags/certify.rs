//! `--certify`, for the commands that offer it.

use std::path::PathBuf;
use std::time::Duration;

use crate::cli::signals;
use cluesat::jobs::Certify;

/// Time after a signal for writing the manifest, or for clearing away what it would have named.
const WIND_UP: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(next_help_heading = "Certificate")]
pub struct CertifyArgs {
    /// Write evidence that `cluesat verify` can check, in place of any earlier certificate there
    #[arg(long, value_name = "DIR")]
    certify: Option<PathBuf>,

    /// Write each proof as DRAT too, for other checkers
    #[arg(long, requires = "certify")]
    drat: bool,
}

impl CertifyArgs {
    pub fn request(&self) -> Option<Certify> {
        let mut request = Certify::in_folder(self.certify.as_ref()?);
        request.drat = self.drat;
        signals::allow_to_wind_up(WIND_UP);
        Some(request)
    }
}
