"""All that a visitor holds: settings, uploads, caches and jobs."""
