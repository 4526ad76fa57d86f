//! What was done to set a clone up.

use std::fmt::{self, Display, Formatter};

use crate::ops::init::{AttributesFile, SetupChange};

serialize_as_displayed!(SetupChange);

impl Display for SetupChange {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::CatalogCreated(name) => write!(f, "Created {name}"),
            Self::DriverAdded => f.write_str("Set up the merge driver"),
            Self::DriverRemoved => f.write_str("Removed the merge driver"),
            Self::AttributeAdded(file) => write!(f, "Added the catalog to {file}"),
            Self::AttributeRemoved(file) => write!(f, "Took the catalog out of {file}"),
            Self::HookInstalled(name) => write!(f, "Installed the {name} hook"),
            Self::HookRemoved(name) => write!(f, "Removed the {name} hook"),
        }
    }
}

impl Display for AttributesFile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Committed => ".gitattributes",
            Self::Local => "this clone's info/attributes",
        })
    }
}
