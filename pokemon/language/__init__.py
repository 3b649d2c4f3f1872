"""What a language provides: its layout of the screens, its words and its message patterns."""
