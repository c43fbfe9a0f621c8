/** Abbreviations that a capital letter often follows. Those that commonly end a sentence, such as "etc.", are left out. */
const BY_LANGUAGE: Record<string, string> = {
  en: `Mr. Mrs. Ms. Messrs. Dr. Prof. Rev. Hon. Gen. Col. Maj. Capt. Lt. Sgt. Adm. Gov. Sen. Rep. Pres. St. Mt. Ft. Jr. Sr.
    Inc. Ltd. Co. Corp. Bros. Dept. Univ. Ave. Rd. Blvd. No. Nos. Vol. Fig. Eq. Ch. Sec. pp. ed. vs. cf. e.g. i.e. viz.
    al. approx. U.S. U.K. U.N. Ph.D. Jan. Feb. Aug. Sep. Sept. Oct. Nov. Dec.`,
  de: `Dr. Prof. Hr. Fr. St. Nr. Str. Abs. Abb. Art. Bd. Kap. Mio. Mrd. Dipl. Ing. bzw. ca. vgl. z.B. d.h. u.a. ggf. evtl.
    inkl. zzgl. sog. geb. gem. bspw. Jh.`,
  fr: 'MM. Mme. Mlle. Dr. Pr. Me. St. Ste. av. bd. cf. ex. env. chap. vol. art. fig. pp. apr. J.-C.',
  es: 'Sr. Sra. Srta. Sres. Dr. Dra. Prof. Lic. Ing. Ud. Uds. Dña. Sta. Sto. Av. Avda. pág. núm. art. cap. ej. aprox. EE. UU.',
  it: 'Sig. Sigg. Dott. Prof. Avv. Ing. Arch. On. Mons. pag. art. cap. fig. es. cfr. ca.',
  pt: 'Sr. Sra. Srta. Dr. Dra. Prof. Profa. Eng. Exmo. Exma. Av. Sta. Sto. pág. art. cap. ex. aprox.',
  nl: 'dhr. mevr. mw. dr. drs. prof. mr. ir. ing. St. nr. blz. bijv. bv. o.a. d.w.z. ca. resp.',
  pl: 'dr. prof. mgr. inż. ks. św. ul. al. pl. nr. np. tzw. tj. m.in. ok. im. gen.',
  ru: 'г. гг. ул. пр. им. проф. акад. тов. см. стр. рис. гл. т.е. т.к. напр. св. ст.',
};

/** Languages that write an ordinal as a number and a full stop: "am 3. Oktober". */
const DOTTED_ORDINALS = new Set('de cs da et fi hr hu is lv nb nn no pl sk sl sr tr'.split(' '));

/** An unknown language gets every list: a missed cut costs far less than a wrong one. */
export function abbreviationsOf(language: string): string[] {
  const lists = Object.hasOwn(BY_LANGUAGE, language) ? BY_LANGUAGE[language]! : Object.values(BY_LANGUAGE).join(' ');
  return lists.split(/\s+/).sort((one, other) => other.length - one.length);
}

export function writesOrdinalsWithStop(language: string): boolean {
  return DOTTED_ORDINALS.has(language);
}
