export const CATALOG_NAME = /^\w[\w.-]{0,63}$/;
