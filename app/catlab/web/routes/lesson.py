"""The lesson's pages, and the arithmetic behind its figures."""

from fastapi import APIRouter

router = APIRouter(tags=["lesson"])
