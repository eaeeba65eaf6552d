//! Outside engines need Unix's pipes and process groups. Elsewhere, starting one is a clear error.

use std::io;
use std::process::Command;
use std::time::Duration;

use super::traffic::Traffic;
use crate::player::Fault;
use crate::protocol::client::Link;
use crate::search::Stop;

pub(super) enum Process {}

impl Process {
    pub fn spawn(_: Command, _: Traffic, _: &Stop) -> io::Result<Self> {
        Err(io::Error::other("outside engines need Linux or macOS"))
    }

    pub fn allow(&mut self, _: Duration, _: &Stop) {
        match *self {}
    }

    pub fn has_flooded(&self) -> bool {
        match *self {}
    }

    pub fn last_lines(&mut self) -> Vec<String> {
        match *self {}
    }

    pub fn quit(&mut self, _: Duration) -> bool {
        match *self {}
    }
}

impl Link for Process {
    fn send(&mut self, _: &str) -> Result<(), Fault> {
        match *self {}
    }

    fn receive(&mut self) -> Result<String, Fault> {
        match *self {}
    }
}

pub(crate) struct Orphans;

impl Orphans {
    pub fn adopt() -> Self {
        Self
    }
}
