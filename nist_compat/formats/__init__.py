"""trn, stm, ctm, RTTM and the XML of keyword search."""
