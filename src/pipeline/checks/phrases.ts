/** Patterns for how a language model speaks for itself, by language. They are matched without regard to case. */
export interface Phrases {
  sorry: string;
  /** In the first person, where the language has one. */
  cannot: string;
  /** What it cannot do: help, translate, meet the request. */
  task: string;
  /** The noun, as in "Here is the translation:". */
  translation: string;
}

function phrases(sorry: string, cannot: string, task: string, translation: string): Phrases {
  return { sorry, cannot, task, translation };
}

export const PHRASES: Record<string, Phrases> = {
  en: phrases(
    "i(?:['’]m| am) (?:\\w+ )?(?:sorry|afraid)|sorry|i apologi[sz]e|(?:my )?apologies|unfortunately|as an ai|as a (?:large )?language model",
    "i (?:can ?not|can['’]t|won['’]t|will not|must (?:\\w+ )?decline|do(?: not|n['’]t) feel comfortable)|i(?:['’]m| am) (?:unable|not able|not allowed|not going|not comfortable)",
    'help|assist|translat|comply|fulfil|provid|request|do that|content',
    'translation|translated (?:text|version)',
  ),
  es: phrases(
    'lo siento|lo lamento|disculp|perdón|lamentablemente|como (?:una? )?(?:ia\\b|modelo de)',
    'no puedo|no podré|no me es posible|no soy capaz',
    'ayud|asist|traduc|cumplir|solicitud|proporcionar',
    'traducción',
  ),
  pt: phrases(
    'desculp|sinto muito|lamento|peço desculpa|infelizmente',
    'não posso|não consigo',
    'ajud|traduz|atender|pedido|solicitação',
    'tradução',
  ),
  fr: phrases(
    "(?:je suis )?(?:désolé|navré)|je regrette|malheureusement|en tant qu['’]ia",
    'je ne (?:peux|suis pas en mesure|pourrai)',
    'aider|tradu|demande|répondre',
    'traduction',
  ),
  it: phrases(
    'mi (?:di)?spiace|spiacente|scusa|purtroppo',
    'non posso|non sono in grado',
    'aiut|assist|tradu|richiesta',
    'traduzione',
  ),
  ro: phrases('îmi pare rău|din păcate', 'nu (?:te |vă )?pot', 'ajut|tradu|cerer', 'traducere'),
  de: phrases(
    '(?:es )?tut mir leid|entschuldig|leider|als ki\\b',
    '(?:ich kann|kann ich) [^.!?]{0,50}(?:nicht|kein)',
    'helfen|behilflich|übersetz|anfrage',
    'übersetzung',
  ),
  nl: phrases(
    'het spijt me|sorry|helaas',
    '(?:ik kan|kan ik) [^.!?]{0,50}(?:niet|geen)',
    'helpen|verta|verzoek',
    'vertaling',
  ),
  sv: phrases(
    '(?:jag är )?ledsen|tyvärr|(?:jag )?beklagar',
    'jag kan (?:tyvärr )?inte|kan jag inte',
    'hjälp|översätt|begäran',
    'översättning',
  ),
  da: phrases(
    '(?:jeg )?beklager|undskyld|desværre',
    'jeg kan (?:desværre )?ikke|kan jeg ikke',
    'hjælp|oversæt|anmodning',
    'oversættelse',
  ),
  nb: phrases(
    '(?:jeg )?beklager|dessverre',
    'jeg kan (?:dessverre )?ikke|kan jeg ikke',
    'hjelp|oversett|forespørsel',
    'oversettelse',
  ),
  fi: phrases('(?:olen )?pahoillani|valitettavasti|anteeksi', 'en voi|en pysty', 'autta|kääntä|pyyn', 'käännös'),
  pl: phrases('przepraszam|przykro mi|niestety', 'nie mogę|nie jestem w stanie', 'pomóc|tłumacz|prośb', 'tłumaczenie'),
  cs: phrases('omlouvám se|je mi líto|bohužel', 'nemohu|nemůžu', 'pomo[ch]|přelož|žádost', 'překlad'),
  hu: phrases('sajnálom|sajnos|elnézést', 'nem tudok|nem tudom|nem segíthetek', 'segít|fordít|kérés', 'fordítás'),
  tr: phrases(
    'üzgünüm|özür dilerim|maalesef',
    '(?:yardımcı ol|yardım ed|çevir|getir|yap)[ae]m(?:[ae]m|[ıi]yorum)',
    'yardım|çevir|iste[kğ]',
    'çeviri',
  ),
  ru: phrases(
    'извини|прости|к сожалению|мне (?:очень )?жаль',
    '(?:я )?не (?:могу|смогу)',
    'помо[чщг]|перев[ео]|запрос|просьб',
    'перевод',
  ),
  uk: phrases('вибач|перепрошую|на жаль|мені шкода', '(?:я )?не (?:можу|зможу)', 'допомо|перекла|запит', 'переклад'),
  el: phrases('λυπάμαι|συγγνώμη|δυστυχώς', 'δεν μπορώ', 'βοηθ|μεταφρ|αίτημα', 'μετάφραση'),
  ar: phrases('(?:أنا )?آسف|عذر|أعتذر|للأسف|المعذرة', 'لا (?:أستطيع|يمكنني)', 'مساعد|ترجم|طلب', 'ترجمة'),
  fa: phrases('مت[أا]سف|ببخشید', 'نمی.?توانم', 'کمک|ترجمه|درخواست', 'ترجمه'),
  he: phrases('(?:אני )?מצטער|סליחה|לצערי', '(?:אני לא|איני|אינני) יכול|לא אוכל', 'לעזור|לסייע|לתרגם|בקשה', 'תרגום'),
  hi: phrases('(?:मुझे )?(?:खेद|क्षमा|माफ)', 'नहीं कर सकत', 'मदद|सहायता|अनुवाद|अनुरोध', 'अनुवाद'),
  id: phrases(
    '(?:mohon )?maaf|sayangnya',
    'saya tidak (?:bisa|dapat)',
    'bantu|terjemah|menerjemah|permintaan',
    'terjemahan',
  ),
  vi: phrases('(?:tôi )?(?:xin lỗi|rất tiếc)', 'tôi không thể', 'giúp|hỗ trợ|dịch|yêu cầu', 'bản dịch'),
  th: phrases('ขออภัย|ขอโทษ', '(?:ฉัน|ผม)ไม่สามารถ|ไม่สามารถช่วย', 'ช่วย|แปล|คำขอ', 'คำแปล'),
  zh: phrases(
    '(?:很|非常)?抱歉|对不起|對不起|作[为為](?:一[个個])?\\s?(?:ai|人工智)',
    '我(?:无法|無法|不能)',
    '[帮幫]|[协協]助|翻[译譯]|[请請]求|提供|回答',
    '翻[译譯]|[译譯]文',
  ),
  ja: phrases(
    '申し訳|すみません|ごめんなさい|残念ながら',
    '(?:お手伝い|お応え|お答え|対応|翻訳)[^。]{0,10}(?:できません|かねます)',
    '手伝|翻訳|リクエスト|要望|依頼',
    '翻訳|訳文',
  ),
  ko: phrases('죄송|미안', '(?:드릴|도울|번역할|처리할|응할) 수 없', '도와|도움|번역|요청', '번역'),
};
