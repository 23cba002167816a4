"""How people become workers: the open link, invitations, a recruiting service or Prolific."""
