//! The flags of the subcommands that can write an HTML page.

use std::path::PathBuf;

use crate::util::html::is_own_page;
use crate::util::output::{IfExists, Output, OutputError};

#[derive(clap::Args)]
pub(super) struct PageArgs {
    /// Also write a page with charts and a board, which needs no other file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace the --html file even if it is not a page that this program wrote
    #[arg(long, requires = "html")]
    force: bool,
}

impl PageArgs {
    pub fn claim(&self, inputs: &[PathBuf]) -> Result<Option<Output>, OutputError> {
        let if_exists = IfExists::ReplaceOwn(is_own_page).unless_forced(self.force);
        let claim = |path: &PathBuf| Output::claim(path, inputs, if_exists);
        self.html.as_ref().map(claim).transpose()
    }
}
