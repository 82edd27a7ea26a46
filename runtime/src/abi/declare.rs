//! The macro that declares C types and records what a test must find in the headers.

/// Declares enums, structs, unions and flags.
///
/// - `enum Name("prefix") { Value = 1, }`: the C constant is the prefix followed by `Value`.
/// - `struct Name[size] = "C type" { field as c_field: Type, }`, and `union` alike. The C
///   spellings are given only where they differ. `Default` is all zeros.
/// - `flags { name = 1, }`
macro_rules! c_types {
    ($($kind:ident $($name:ident $(($prefix:literal))? $([$size:literal])? $(= $c:literal)?)?
        { $($body:tt)* })*) => {
        $(c_type!($kind $($name $(($prefix))? $([$size])? $(= $c)?)? { $($body)* });)*

        #[cfg(test)]
        pub(super) fn facts(facts: &mut super::tests::Facts) {
            $(c_facts!(facts, $kind $($name $(($prefix))? $([$size])? $(= $c)?)? { $($body)* });)*
        }
    };
}

macro_rules! c_type {
    (flags { $($name:ident = $value:literal,)* }) => {
        $(pub const $name: u32 = $value;)*
    };
    (enum $name:ident($prefix:literal) { $($variant:ident = $value:literal,)* }) => {
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub u32);

        impl $name {
            $(pub const $variant: Self = Self($value);)*

            /// Whether this is one of the named values.
            pub fn is_known(self) -> bool {
                [$($value),*].contains(&self.0)
            }
        }
    };
    ($kind:ident $name:ident[$size:literal] $(= $c:literal)?
        { $($field:ident $(as $c_field:ident)?: $type:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy)]
        pub $kind $name {
            $(pub $field: $type,)*
        }

        const _: () = assert!(size_of::<$name>() == $size);

        impl Default for $name {
            fn default() -> Self {
                // SAFETY: every field is a number, a raw pointer or an optional function.
                unsafe { std::mem::zeroed() }
            }
        }
    };
}

#[cfg(test)]
macro_rules! c_facts {
    ($facts:ident, flags { $($name:ident = $value:literal,)* }) => {
        $($facts.value(stringify!($name), $name);)*
    };
    ($facts:ident, enum $name:ident($prefix:literal) { $($variant:ident = $value:literal,)* }) => {
        $($facts.value(concat!($prefix, stringify!($variant)), $value);)*
    };
    ($facts:ident, $kind:ident $name:ident[$size:literal] $(= $c:literal)?
        { $($field:ident $(as $c_field:ident)?: $type:ty,)* }) => {
        let c_type = [$($c,)? stringify!($name)][0];
        $facts.layout::<$name>(c_type);
        $(
            let c_field = [$(stringify!($c_field),)? stringify!($field)][0];
            $facts.field::<$type>(c_type, c_field, std::mem::offset_of!($name, $field));
        )*
    };
}
