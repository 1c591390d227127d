import { anyWord } from './folded.ts'

// Words for a password, a PIN and a card's security code, with their inflections.

/** These also end a compound, as in "Datenbankpasswort". */
export const PASSWORD = anyWord(`
  pass(word|wd|phrase|code), pass?wor(t|d)(e?s|nya)?, kennwort(e?s)?, wachtwoord, paswoord
  lösenord(et)?, passord(et)?, adgangskoden?, kodeord(et)?, salasana(ni|si|mme|ksi)?
  contrase(ñ|ni|ny|nh)as?, mots? de passe?, palavra passe, parola d'ordine, clave de acceso
  hasł(o|a|em), jelsz(ó|av(am|ad|a|unk)), lozink(a|u|om), şifre(m|n|si|miz|niz|mi)?
  парол(ь|я|ю|ем|е|и|і|а|ата), лозинка, κωδικός? πρόσβασης, συνθηματικό
  kata (sandi|laluan)(nya|ku)?, mật khẩu, neno siri
  كلمة (ال)?(مرور|سر)ي?, باسو?ورد, (رمز|کلمه) عبورم?, گذرواژه, پسوردم?, پاس ورڈ, סיסמ(ה|א|תי)
  पासवर्ड, পাসওয়ার্ড, கடவுச்சொல், పాస్వర్డ్, รหัสผ่าน, พาสเวิร์ด
  パスワード, ぱすわーど, パスコード, 密码, 密碼, 비밀 번호, 패스워드
`)

/** These have other meanings too, such as "key" or "word", or are parts of other words. */
export const PERHAPS_PASSWORD = anyWord(`
  pw, pwd, mdp, clave, senha, parola(m|n|sı|nız)?, hesl(o|em), sandi(nya|ku)?, κωδικός?
  رمزم?, 口令, 암호, 비번
`)

export const PIN = anyWord(`
  m?pin( (code|kode?|kodu|number|nummer|no|码|碼|コード|番号))?, geheim(zahl|nummer)
  code (secret|confidentiel), número secreto, nip, (пин|пін|pin) код(а|ом)?, пин, пін
  الرقم السري, पिन, 暗証番号, 핀 번호
`)

export const SECURITY_CODE = anyWord(`
  (cvv|cvc|cvn|ccv)2?( (code|number|nummer|no|код|kodu?|码|碼))?, csc, cv2
  sec(urity)? (code|number), card (verification (code|value|number)|code)
  (3|4|three|four) (digits|numbers|digit (code|number)) on the back, code on the back
  (karten)?prüf(nummer|ziffer), sicherheitscode, beveiligingscode, säkerhetskod(en)?
  sikkerhe(t|d)skoden?, código de (seguridad|segurança), code de sécurité, cryptogramme( visuel)?
  codice di sicurezza, kod (bezpieczeństwa|zabezpieczający), güvenlik kodu, kode keamanan
  mã bảo mật, код (безопасности|безпеки), защитный код, (цвв|свв), رمز (الأمان|الحماية)
  קוד אבטחה, सीवीवी, सुरक्षा कोड, รหัสความปลอดภัย, セキュリティー?コード, 安全码, 安全碼, 보안 코드
`)
