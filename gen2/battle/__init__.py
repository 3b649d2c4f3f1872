"""The battles of Gold, Silver and Crystal."""
