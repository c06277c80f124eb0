//! Generated code names everything by its full path.

#![no_implicit_prelude]
#![allow(dead_code, non_camel_case_types)]

::core::include!("hygiene/every_feature.rs");
::core::include!("hygiene/service_trait.rs");
