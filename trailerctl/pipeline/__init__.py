"""Joins the stages: analyze, plan and render, for one film or many."""
